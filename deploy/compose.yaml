# A public HTTPS site. docs/deployment.md has the steps; the settings go in deploy/.env.
name: vouchfolio

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-vouchfolio: &vouchfolio
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  env_file: .env
  extra_hosts:
    - host.docker.internal:host-gateway # a model server on the host
  environment:
    SITE_URL: https://${DOMAIN:?Set DOMAIN in deploy/.env}
    TRUSTED_PROXIES: "1"
    DATABASE_URL: postgres://vouchfolio:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}@postgres/vouchfolio
    REDIS_URL: redis://valkey
  volumes:
    - data:/data
    - cache:/cache
  depends_on:
    postgres:
      condition: service_healthy
    valkey:
      condition: service_started

services:
  web:
    <<: *vouchfolio
    command: [serve, --host, 0.0.0.0, --processes, "${WEB_PROCESSES:-1}"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 30s
      start_period: 10m # the first start downloads the models

  worker:
    <<: *vouchfolio
    command: [worker]

  postgres:
    <<: *service
    # A data folder opens only with the major version that made it. To change it, back up and restore.
    image: pgvector/pgvector:pg18
    command: [postgres, -c, jit=off, -c, random_page_cost=1.1]
    shm_size: 512mb
    environment:
      POSTGRES_USER: vouchfolio
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, vouchfolio]
      interval: 5s
      retries: 12

  valkey:
    <<: *service
    image: valkey/valkey:9-alpine
    command: [valkey-server, --save, ""]

  proxy:
    <<: *service
    image: nginx:stable-alpine
    ports: ["80:80", "443:443"]
    environment:
      DOMAIN: ${DOMAIN}
      UPSTREAM: web:8000
    volumes:
      - ./nginx.conf:/etc/nginx/templates/default.conf.template:ro
      - certificates:/etc/letsencrypt:ro
      - challenges:/var/www/challenges:ro
    depends_on:
      web:
        condition: service_started
        restart: true # nginx looks the address up once

  certbot:
    image: certbot/certbot
    profiles: [certificates]
    volumes:
      - certificates:/etc/letsencrypt
      - challenges:/var/www/challenges

networks:
  default:
    # Without it Docker relays IPv6 connections from an address of its own, and those visitors share one rate limit.
    enable_ipv6: true

volumes:
  data:
  cache:
  postgres:
  certificates:
  challenges:
