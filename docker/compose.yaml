# Nightledger on PostgreSQL. See docs/deployment.md.
name: nightledger

services:
  nightledger:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      NIGHTLEDGER_DATABASE: postgresql://nightledger@postgres/nightledger
      # Outside the URL, the password needs no escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
      NIGHTLEDGER_OPERATOR_KEY: ${NIGHTLEDGER_OPERATOR_KEY:?Choose the key that creates campaigns}
      NIGHTLEDGER_WORKERS: ${NIGHTLEDGER_WORKERS:-2}
    ports:
      - 127.0.0.1:8020:8020 # Tokens travel in the clear, so put a proxy with TLS in front.
    depends_on:
      postgres:
        condition: service_healthy
    # The image checks its own health, at /readyz.
    init: true
    restart: unless-stopped
    stop_grace_period: 20s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: nightledger
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first start runs a passing server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=nightledger]
      interval: 5s
      timeout: 5s
      start_period: 30s
    restart: unless-stopped

volumes:
  postgres:
