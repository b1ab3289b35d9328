name: Chaos

on:
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  chaos:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - uses: stCarolas/setup-maven@v5
        with:
          maven-version: 3.10.3
      - run: sudo apt-get update && sudo apt-get install -y pgbouncer faketime
      - run: mvn -B -Pchaos verify
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: logs
          path: |
            dbos-integration-tests/target/chaos/**/*.log
            dbos-integration-tests/target/chaos/**/*.effects
