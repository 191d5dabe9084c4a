# Laid over docker-compose.yml, it indexes the sample content and calls no live service.
services:
  worker:
    environment:
      PRISMIC_REPOSITORY: sandbox
      PRISMIC_ENDPOINT: http://127.0.0.1:3001/api/v2
      CATALOGUE_API_URL: http://127.0.0.1:3001/catalogue/v2
    # The sandbox listens on loopback only, so the worker shares its network.
    network_mode: service:sandbox

  sandbox:
    build: .
    command: sandbox
