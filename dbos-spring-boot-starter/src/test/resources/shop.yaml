spring:
  application.name: shop
  main.banner-mode: off
  lifecycle.timeout-per-shutdown-phase: 90s
server:
  address: 127.0.0.1
  port: 0
management:
  endpoints.web.exposure.include: health, metrics
  endpoint.health.show-details: always
dbos:
  app-version: "1.0"
  queues:
    shipping:
      concurrency: 10
      rate: { count: 100, period: 1m }
    mail:
