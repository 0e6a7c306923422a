import java.nio.file.Files;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.security.UserGroupInformation;

/** Runs the name service "prod", whose second NameNode is active. Takes the first of four ports, and a file to make when it is ready. */
public class TwoNameNodes {
    public static void main(String[] arguments) throws Exception {
        int port = Integer.parseInt(arguments[0]);
        HdfsConfiguration settings = new HdfsConfiguration();
        UserGroupInformation.setConfiguration(settings);
        MiniDFSCluster hdfs = new MiniDFSCluster.Builder(settings)
                .nnTopology(new MiniDFSNNTopology()
                        .addNameservice(new MiniDFSNNTopology.NSConf("prod")
                                .addNN(new MiniDFSNNTopology.NNConf("nn1").setIpcPort(port).setHttpPort(port + 2))
                                .addNN(new MiniDFSNNTopology.NNConf("nn2").setIpcPort(port + 1).setHttpPort(port + 3))))
                .build();
        hdfs.transitionToActive(1);
        FileSystem files = hdfs.getFileSystem(1);
        files.mkdirs(new Path("/yarn"));
        files.setOwner(new Path("/yarn"), "yarn", "yarn");
        Files.createFile(java.nio.file.Path.of(arguments[1]));
        Thread.currentThread().join();
    }
}
