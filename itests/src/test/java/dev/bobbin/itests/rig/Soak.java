package dev.bobbin.itests.rig;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/** A long test, which only {@code -Psoak} runs. Its feature has shorter tests, most without processes, that every build runs. */
@Tag(Soak.TAG)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Soak {
    String TAG = "soak";
}
