module outside {
  requires org.dbos4j;

  opens outside;
}
