import java.nio.file.Files;
import java.nio.file.Path;
import org.neo4j.cli.ExecutionContext;
import org.neo4j.commandline.admin.security.SetInitialPasswordCommand;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;
import picocli.CommandLine;

/** Runs Neo4j from a folder that holds "neo4j.conf" and "password", and writes "ready" there once it is. */
public final class Neo4jServer {
    public static void main(String[] arguments) throws InterruptedException {
        try {
            start(Path.of(arguments[0]));
        } catch (Exception failure) {
            // Neo4j's threads would keep a failed server alive.
            failure.printStackTrace();
            System.exit(1);
        }
        Thread.currentThread().join();
    }

    private static void start(Path home) throws Exception {
        // Set before Bolt opens, so that the default password never works.
        var setPassword = new CommandLine(new SetInitialPasswordCommand(new ExecutionContext(home, home)));
        if (setPassword.execute(Files.readString(home.resolve("password"))) != 0) {
            throw new IllegalStateException("Could not set the password.");
        }
        var server = new DatabaseManagementServiceBuilder(home)
                .loadPropertiesFromFile(home.resolve("neo4j.conf"))
                .build();
        Runtime.getRuntime().addShutdownHook(new Thread(server::shutdown));
        // Proves that the database opened, and loads Cypher before the first client has to wait for it.
        server.database("neo4j").executeTransactionally("MATCH (n) RETURN count(n)");
        Files.createFile(home.resolve("ready"));
    }
}
