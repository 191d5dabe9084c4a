# Settings come from your shell, or from a .env file beside this one. See docs/operations.md.
name: content-api

x-app: &app
  build: .
  restart: unless-stopped
  stop_grace_period: 25s
  depends_on:
    elasticsearch: { condition: service_healthy }
    redis: { condition: service_healthy }
  volumes:
    # Compose has no optional mount, so /dev/null stands for an unset CONFIG_FILE.
    - type: bind
      source: ${CONFIG_FILE:-/dev/null}
      target: /app/config/content-api.config.ts
      read_only: true
      bind: { create_host_path: false }
  # Passes variables that are not listed below, such as those that a configuration file reads.
  env_file: [{ path: .env, required: false }]
  environment:
    HOST: 0.0.0.0
    PORT: 3000
    CONFIG_FILE: ${CONFIG_FILE:+/app/config/content-api.config.ts}
    ELASTICSEARCH_URL: http://elasticsearch:9200
    REDIS_URL: redis://redis:6379
    PUBLIC_URL: ${PUBLIC_URL:-http://127.0.0.1:3000}
    BASE_PATH:
    ELASTICSEARCH_API_KEY:
    DATA_DIR:
    INDEX_NAME:
    PRISMIC_REPOSITORY:
    PRISMIC_ENDPOINT:
    PRISMIC_ACCESS_TOKEN:
    CATALOGUE_API_URL:
    WORK_LINK_HOSTS:
    UNLISTED_TYPES:
    SEARCH_MATCH:
    PRISMIC_WEBHOOK_SECRET:
    ADMIN_TOKEN:
    SNS_TOPIC_ARNS:
    POLL_SECONDS:
    WORK_POLL_SECONDS:
    REINDEX_CRON:
    TRUSTED_PROXIES:
    CACHE_MB:
    LOG_LEVEL:
    ACCESS_LOG:

services:
  api:
    <<: *app
    command: api
    ports: ['127.0.0.1:3000:3000']

  worker:
    <<: *app
    command: worker

  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:9.5.0
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: 'false'
      ES_JAVA_OPTS: -Xms512m -Xmx512m
    ports: ['127.0.0.1:9200:9200']
    volumes: ['elasticsearch:/usr/share/elasticsearch/data']
    healthcheck:
      test: ['CMD', 'curl', '-fs', 'http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow']
      interval: 5s
      retries: 36

  redis:
    image: redis:8
    restart: unless-stopped
    command: redis-server --appendonly yes --maxmemory-policy noeviction
    ports: ['127.0.0.1:6379:6379']
    volumes: ['redis:/data']
    healthcheck:
      test: ['CMD', 'redis-cli', 'ping']
      interval: 5s
      retries: 12

volumes:
  elasticsearch:
  redis:
