package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Real S3, HDFS and YARN servers on loopback. */
record Stores(Daemons daemons, Path directory) {
    static final String S3_KEY = "the-key";
    static final String S3_SECRET = "the-secret";

    /** A place on a server, and the Hadoop settings that reach it. */
    record Store(String url, Map<String, String> settings) {
        FileSystem open() throws IOException {
            Configuration configuration = new Configuration();
            settings.forEach(configuration::set);
            return FileSystem.newInstance(URI.create(url), configuration);
        }

        String[] sparkSettings() {
            return settings.entrySet().stream()
                    .map(setting -> "spark.hadoop." + setting.getKey() + "=" + setting.getValue())
                    .toArray(String[]::new);
        }
    }

    /** With static credentials and a region, the AWS SDK asks nobody else for them. */
    Store s3() throws IOException {
        String endpoint = "http://127.0.0.1:" + Daemons.freePort();
        Path properties = Files.write(
                directory.resolve("s3proxy.conf"),
                List.of(
                        "s3proxy.endpoint=" + endpoint,
                        "s3proxy.authorization=aws-v2-or-v4",
                        "s3proxy.identity=" + S3_KEY,
                        "s3proxy.credential=" + S3_SECRET,
                        "s3proxy.ignore-unknown-headers=true",
                        "jclouds.provider=transient-nio2",
                        "jclouds.identity=unused",
                        "jclouds.credential=unused"));
        daemons.start(
                Daemons.java(
                        Daemons.tool("s3proxy") + "/jars/*",
                        "org.gaul.s3proxy.Main",
                        "--properties",
                        properties.toString()),
                "Started");
        try (S3Client client = S3Client.builder()
                .endpointOverride(URI.create(endpoint))
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(() -> AwsBasicCredentials.create(S3_KEY, S3_SECRET))
                .build()) {
            client.createBucket(request -> request.bucket("bucket"));
        }
        return new Store(
                "s3a://bucket",
                Map.of(
                        "fs.s3a.endpoint",
                        endpoint,
                        "fs.s3a.endpoint.region",
                        "us-east-1",
                        "fs.s3a.path.style.access",
                        "true",
                        "fs.s3a.aws.credentials.provider",
                        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                        "fs.s3a.access.key",
                        S3_KEY,
                        "fs.s3a.secret.key",
                        S3_SECRET));
    }

    Store hdfs() throws IOException, InterruptedException {
        String url = "hdfs://127.0.0.1:" + Daemons.freePort();
        Map<String, String> settings = new HashMap<>(Map.of(
                "fs.defaultFS",
                url,
                "hadoop.tmp.dir",
                directory.resolve("hadoop").toString(),
                "dfs.replication",
                "1",
                "dfs.datanode.hostname",
                "127.0.0.1"));
        Stream.of("namenode.http-address", "datanode.address", "datanode.http.address", "datanode.ipc.address")
                .forEach(address -> settings.put("dfs." + address, "127.0.0.1:0"));
        site("core", settings);
        assertThat(SparkSubmit.finish(hadoop("hdfs.server.namenode.NameNode", "-format"), directory)
                        .status())
                .isZero();
        daemons.start(hadoop("hdfs.server.namenode.NameNode"), "NameNode RPC up");
        daemons.start(hadoop("hdfs.server.datanode.DataNode"), "Successfully sent block report");
        return new Store(url, Map.of("dfs.replication", "1"));
    }

    /** Call it after {@link #hdfs}. Returns the folder for HADOOP_CONF_DIR. */
    Path yarn() throws IOException {
        Map<String, String> settings = new HashMap<>(Map.of(
                "yarn.nodemanager.resource.memory-mb",
                "8192",
                "yarn.nodemanager.vmem-check-enabled",
                "false",
                "yarn.nodemanager.disk-health-checker.enable",
                "false",
                "yarn.nodemanager.log-dirs",
                directory.resolve("containers").toString(),
                "yarn.nodemanager.env-whitelist",
                "JAVA_HOME,PATH,JAVA_TOOL_OPTIONS,SPARK_LOCAL_IP",
                "yarn.resourcemanager.scheduler.class",
                "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler"));
        for (String address : List.of(
                "resourcemanager.",
                "resourcemanager.scheduler.",
                "resourcemanager.resource-tracker.",
                "resourcemanager.admin.",
                "resourcemanager.webapp.",
                "nodemanager.",
                "nodemanager.localizer.",
                "nodemanager.webapp.")) {
            settings.put("yarn." + address + "address", "127.0.0.1:" + Daemons.freePort());
        }
        site("yarn", settings);
        daemons.start(hadoop("yarn.server.resourcemanager.ResourceManager"), "Transitioned to active state");
        daemons.start(hadoop("yarn.server.nodemanager.NodeManager"), "Registered with ResourceManager");
        return directory.resolve("conf");
    }

    private void site(String name, Map<String, String> settings) throws IOException {
        Configuration site = new Configuration(false);
        settings.forEach(site::set);
        Path folder = Files.createDirectories(directory.resolve("conf"));
        try (OutputStream out = Files.newOutputStream(folder.resolve(name + "-site.xml"))) {
            site.writeXml(out);
        }
        Files.write(
                folder.resolve("log4j.properties"),
                List.of(
                        "log4j.rootLogger=INFO,out",
                        "log4j.appender.out=org.apache.log4j.ConsoleAppender",
                        "log4j.appender.out.layout=org.apache.log4j.SimpleLayout"));
    }

    private ProcessBuilder hadoop(String daemon, String... arguments) {
        ProcessBuilder builder = Daemons.java(
                directory.resolve("conf") + ":" + Daemons.tool("hadoop") + "/jars/*",
                Lists.asList("org.apache.hadoop." + daemon, arguments).toArray(String[]::new));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return builder;
    }
}
