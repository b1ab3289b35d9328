name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    name: ${{ matrix.postgres }} Postgres ${{ matrix.version }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        include:
          - { postgres: embedded, version: 14.25.0 }
          - { postgres: embedded, version: 18.6.0 }
          - { postgres: container, version: 18.6.0 }
    env:
      DBOS_TEST_POSTGRES: ${{ matrix.postgres }}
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
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: sudo apt-get update && sudo apt-get install -y pgbouncer
      - run: mvn -B verify -Dpostgres.version=${{ matrix.version }}
