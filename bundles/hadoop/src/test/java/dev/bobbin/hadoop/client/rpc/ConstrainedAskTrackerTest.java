package dev.bobbin.hadoop.client.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.client.yarn.ContainerLayout;
import dev.bobbin.testkit.TextFuzzer;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateRequestProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConstrainedAskTrackerTest {
    /** The tags, attributes and values that the requests have, in their order. */
    private static String targets(String placement) throws IOException {
        AskTracker asks = AskTracker.of(
                new ContainerLayout(1, Optional.of(placement), false, List.of(), List.of()),
                ResourceProto.getDefaultInstance(),
                Optional.empty());
        AllocateRequestProto.Builder request = AllocateRequestProto.newBuilder();
        asks.ask(Collections.nCopies(asks.groups().size(), 1), request);
        return Pattern.compile("(?:targetKey|targetValues|attributeOpCode|allocationTags): \"?([^\"\\s]+)")
                .matcher(request.toString())
                .results()
                .map(match -> match.group(1))
                .filter(word -> !word.equals("NO_OP"))
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
  cuda!=12.4 | cuda 12.4 NE
  w(2), notin, node, all/w : db(1) | w all w db
  w(1),CARDINALITY,RACK,db,1,3 | w self db
  w(1),AND(ORIGIN=x:android=y:IN=z) | w ORIGIN x EQ android y EQ IN z EQ
  w(1),OR(AND(nm.yarn.io/gpu-model=Tesla-T4:IN,NODE,db):os=x) | w nm.yarn.io/gpu-model Tesla-T4 EQ self db os x EQ
  """)
    void aPlacementMeansWhatItSays(String placement, String expected) throws IOException {
        assertThat(targets(placement)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "cuda=!12",
                "cuda>=12",
                "AND(cuda!=12:os=linux)",
                "w(2),NOTIN,NODE,cuda=12",
                "w(2),NOTIN,NODE,w,cuda=11",
                "zk(2),NOTIN,NODE,zk,hbase(2),IN,RACK,zk",
                "zk(3),NOTIN,NODE",
                "zk=3,NOTIN,NODE,zk",
                "w(2),NOT(cuda=12)",
                "w(1),CARDINALITY,NODE,1,3",
                "w(1),AND(a=1:b=2",
                "w(1):"
            })
    void aMistypedOneIsRefused(String placement) {
        assertThatThrownBy(() -> targets(placement)).hasMessageStartingWith("Cannot read the placement");
    }

    @Test
    void anyPlacementGivesRequestsOrAClearError() {
        TextFuzzer.check(
                1,
                ConstrainedAskTrackerTest::targets,
                IOException.class,
                "zk(3),NOTIN,NODE,zk:hbase(5),IN,RACK,all/zk",
                "w(2),CARDINALITY,RACK,db,1,3",
                "cuda!=12.4",
                "w(2),AND(IN,NODE,a:OR(NOTIN,RACK,b:os=linux))");
    }
}
