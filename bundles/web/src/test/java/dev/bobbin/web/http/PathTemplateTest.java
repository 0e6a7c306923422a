package dev.bobbin.web.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathTemplateTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /                   | /              | {}
            /                   | /apps          | no
            /apps/{id}          | /apps/a%2Fb    | {id=a%2Fb}
            /apps/{id}          | //apps//1/     | {id=1}
            /apps/{id}          | /apps/         | no
            /apps/{id}          | /apps/1/logs   | no
            /openapi.json       | /openapi-json  | no
            /proxy/{id}/{path*} | /proxy/1       | {id=1}
            /proxy/{id}/{path*} | /proxy/1/a/b   | {id=1}
            /proxy/{id}/{path*} | /proxy         | no
            /proxy/{path*}      | /proxying/1    | no
            /{path*}            | /              | {}
            /{path*}            | /any/thing     | {}
            """)
    void matchesWholeSegments(String template, String path, String variables) {
        assertThat(PathTemplate.of(template)
                        .match(PathTemplate.segments(path))
                        .map(values -> new TreeMap<>(values).toString())
                        .orElse("no"))
                .isEqualTo(variables);
    }
}
