<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <filter class="ch.qos.logback.classic.filter.ThresholdFilter">
      <level>WARN</level>
    </filter>
    <encoder>
      <pattern>%level %logger{20} [%X{workflowId}] %msg%n</pattern>
    </encoder>
  </appender>
  <!-- Many tests expect a start-up to fail. -->
  <logger name="org.springframework.context" level="ERROR"/>
  <root level="INFO">
    <appender-ref ref="console"/>
  </root>
</configuration>
