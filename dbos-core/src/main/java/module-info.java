import org.jspecify.annotations.NullMarked;

/// Durable workflows and queues that need nothing but Postgres.
@NullMarked
module org.dbos4j {
  requires transitive java.sql;
  requires static org.jspecify;
  requires transitive com.fasterxml.jackson.databind;
  requires com.fasterxml.jackson.datatype.jdk8;
  requires com.fasterxml.jackson.module.paramnames;
  requires jdk.management;
  requires jdk.unsupported;
  requires com.zaxxer.hikari;
  requires org.postgresql.jdbc;
  requires org.slf4j;

  exports org.dbos4j;
  // The driver constructs socket factories by their names.
  exports org.dbos4j.internal.jdbc.connect to
      org.postgresql.jdbc;

  // Jackson binds the records of a workflow export.
  opens org.dbos4j.internal.db.admin to
      com.fasterxml.jackson.databind;
}
