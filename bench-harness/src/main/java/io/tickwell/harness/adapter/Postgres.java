package io.tickwell.harness.adapter;

import static io.tickwell.bench.cluster.PortBlock.HOST;

import com.zaxxer.hikari.HikariDataSource;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Statement;
import javax.sql.DataSource;

/** The database of db-scheduler and Quartz. */
final class Postgres {
  private Postgres() {}

  /**
   * Opens a pool on the server that postgres.sh started and runs a schema file from the class path.
   */
  static DataSource open(String schemaResource, int connections) throws Exception {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl("jdbc:postgresql://" + HOST + ":15432/postgres?reWriteBatchedInserts=true");
    pool.setUsername("bench");
    pool.setMaximumPoolSize(connections);
    try (InputStream schema = Postgres.class.getResourceAsStream(schemaResource);
        Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(new String(schema.readAllBytes(), StandardCharsets.UTF_8));
    }
    return pool;
  }
}
