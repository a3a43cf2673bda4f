# Copy env.example to .env in this folder, fill it in, and run: docker compose up --build -d
name: peerrevenue

x-site: &site
  image: peerrevenue
  pull_policy: never
  env_file: .env
  environment:
    DATABASE_URL: postgres://peerrevenue:${POSTGRES_PASSWORD:?Set it in .env}@postgres/peerrevenue
    REDIS_URL: redis://redis/0
    # Docker's own networks: the port is published on loopback, where only the proxy reaches it.
    TRUSTED_PROXIES: 172.16.0.0/12,192.168.0.0/16
  volumes: [data:/var/lib/peerrevenue]
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}
  init: true
  restart: unless-stopped
  stop_grace_period: 60s

services:
  migrate:
    <<: *site
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: peerrevenue migrate
    depends_on:
      postgres: {condition: service_healthy}
    restart: "no"

  web:
    <<: *site
    command: gunicorn -c python:peerrevenue.gunicorn --bind 0.0.0.0:8000
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]

  fetch:
    <<: *site
    command: celery -A peerrevenue worker -Q fetch,default --without-gossip --without-mingle

  settle:
    <<: *site
    command: celery -A peerrevenue worker -Q settle --without-gossip --without-mingle

  mail:
    <<: *site
    command: celery -A peerrevenue worker -Q mail --without-gossip --without-mingle

  beat:
    <<: *site
    command: celery -A peerrevenue beat

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: peerrevenue
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U peerrevenue
      interval: 5s
      retries: 24
    shm_size: 256mb
    restart: unless-stopped

  redis:
    image: redis:7
    # Nothing here needs to outlive a restart. Only the cache's keys expire, so only they are evicted.
    command: redis-server --save "" --maxmemory 512mb --maxmemory-policy volatile-lru
    restart: unless-stopped

volumes:
  data:
  postgres:
