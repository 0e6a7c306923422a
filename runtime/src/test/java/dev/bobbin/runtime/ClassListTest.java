package dev.bobbin.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClassListTest {
    private interface Shape extends Runnable {}

    private abstract static class Base {}

    private abstract static class Square extends Base implements Shape {}

    private abstract static class Orphan extends Number {
        private static final long serialVersionUID = 1;
    }

    @Test
    void aClassFollowsWhatItExtendsAndIsLeftOutWithoutThat() {
        List<String> loaded = List.of(
                "# A comment",
                "java/lang/Object",
                "java/lang/Runnable id: 7",
                "of/a/Bundle id: 8 super: 0 source: /wrong.jar",
                "@lambda-proxy of/a/Bundle run",
                "@lambda-proxy java/lang/Runnable run",
                "@lambda-form-invoker [LF_RESOLVE] form");

        List<String> list = ClassList.of(
                loaded, new LinkedHashSet<>(List.of(Orphan.class, Square.class, Shape.class, Base.class)), "all.jar");

        assertThat(list)
                .map(line -> line.replace("dev/bobbin/runtime/ClassListTest$", ""))
                .containsExactly(
                        "java/lang/Object id: 0",
                        "java/lang/Runnable id: 1",
                        "@lambda-proxy java/lang/Runnable run",
                        "@lambda-form-invoker [LF_RESOLVE] form",
                        "Base id: 2 super: 0 source: all.jar",
                        "Shape id: 3 super: 0 interfaces: 1 source: all.jar",
                        "Square id: 4 super: 2 interfaces: 3 source: all.jar");
    }
}
