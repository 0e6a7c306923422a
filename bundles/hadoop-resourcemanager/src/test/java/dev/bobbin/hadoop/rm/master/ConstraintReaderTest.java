package dev.bobbin.hadoop.rm.master;

import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.NODE;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.PlacementTargets.allocationTagWithNamespace;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.PlacementTargets.nodeAttribute;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.PlacementTargets.nodePartition;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.RACK;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.and;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.cardinality;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.or;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.targetIn;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.targetNodeAttribute;
import static org.apache.hadoop.yarn.api.resource.PlacementConstraints.targetNotIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.hadoop.yarn.api.pb.PlacementConstraintToProtoConverter;
import org.apache.hadoop.yarn.api.records.NodeAttributeOpCode;
import org.apache.hadoop.yarn.api.resource.PlacementConstraint.AbstractConstraint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Constraints as Hadoop's own builders make them. */
class ConstraintReaderTest {
    private final ConstraintReader reader = new ConstraintReader();

    private String read(AbstractConstraint constraint) {
        return reader.read(new PlacementConstraintToProtoConverter(constraint.build()).convert())
                .toString();
    }

    @ParameterizedTest
    @ValueSource(strings = {"not-self", "all", "app-id/application_1_0002", "app-tag/nightly"})
    void eachNamespaceIsRead(String namespace) {
        assertThat(read(targetNotIn(RACK, allocationTagWithNamespace(namespace, "zk"))))
                .isEqualTo("NOTIN,RACK," + namespace + "/zk");
    }

    @Test
    void boundsAttributesAndOperatorsAreRead() {
        assertThat(read(or(
                        cardinality(NODE, 1, 3, "a", "b"),
                        and(
                                targetNodeAttribute(NODE, NodeAttributeOpCode.NE, nodeAttribute("os", "x")),
                                targetIn(NODE, nodeAttribute("nm.yarn.io/cuda", "11", "12"))))))
                .isEqualTo(
                        "OR(CARDINALITY,NODE,a,b,1,3:AND(rm.yarn.io/os!=x:OR(nm.yarn.io/cuda=11:nm.yarn.io/cuda=12)))");
    }

    @Test
    void aPartitionIsSetApart() {
        assertThat(read(targetNotIn(NODE, allocationTagWithNamespace("self", "zk"), nodePartition("gpu"))))
                .isEqualTo("NOTIN,NODE,zk");
        assertThat(reader.partition()).contains("gpu");
    }

    @Test
    void whatHasNoOneMeaningIsRefused() {
        assertThatThrownBy(() -> read(or(targetIn(NODE, nodePartition("a")), cardinality(NODE, 0, 1, "zk"))))
                .hasMessageContaining("outside any OR");
        assertThatThrownBy(() -> read(cardinality("floor", 0, 1, "zk"))).hasMessageContaining("'floor'");
        assertThatThrownBy(() -> read(cardinality(NODE, 3, 1, "zk"))).hasMessageContaining("from 3 to 1");
        assertThatThrownBy(() -> read(targetIn(NODE, allocationTagWithNamespace("mine", "zk"))))
                .hasMessageContaining("'mine'");
    }
}
