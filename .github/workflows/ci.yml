name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    name: All checks, on OpenSearch
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: '26', cache: npm }
      - uses: mamba-org/setup-micromamba@v3
        with: { init-shell: none }
      - run: .ci/run

  elasticsearch:
    name: Tests on Elasticsearch ${{ matrix.version }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest supported version.
          - { version: '8.6.2', heap: 1g }
          # Wellcome Collection's version and heap.
          - { version: '9.5.0', heap: 512m }
    services:
      elasticsearch:
        image: docker.elastic.co/elasticsearch/elasticsearch:${{ matrix.version }}
        env:
          discovery.type: single-node
          xpack.security.enabled: 'false'
          # A runner's disk can start above the watermark at which no shard is placed.
          cluster.routing.allocation.disk.threshold_enabled: 'false'
          ES_JAVA_OPTS: -Xms${{ matrix.heap }} -Xmx${{ matrix.heap }}
        ports: ['9200:9200']
        options: >-
          --health-cmd "curl -fs http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow"
          --health-interval 5s --health-retries 36
      redis:
        image: redis:8
        ports: ['6379:6379']
        options: --health-cmd "redis-cli ping" --health-interval 5s --health-retries 12
    env:
      TEST_ELASTICSEARCH_URL: http://127.0.0.1:9200
      TEST_REDIS_URL: redis://127.0.0.1:6379
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: '26', cache: npm }
      # Tests that stop a server start their own, from conda-forge.
      - uses: mamba-org/setup-micromamba@v3
        with: { init-shell: none }
      - run: npm ci
      - run: npm test

  compose:
    name: The compose file builds, starts and indexes
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    env:
      COMPOSE_FILE: docker-compose.yml:.ci/compose-sample.yml
    steps:
      - uses: actions/checkout@v6
      - run: docker compose up --detach --build --wait
      - run: docker compose run --rm worker reindex --wait
      - name: A page is served with its previews
        run: |
          curl --fail --silent --show-error --retry 10 --retry-all-errors --output page.json \
            http://127.0.0.1:3000/content/v0/all/Z-FyfxEAACIAwNl_
          jq --exit-status '.linkedWorks | length > 0' page.json
      - run: docker compose run --rm worker status
      - name: The image runs in embedded mode
        run: docker run --rm content-api-worker reindex
      - if: failure()
        run: docker compose logs
