# A coordinator and a worker for every GPU of one machine. In this folder:
#
#   docker compose up --build --detach
#   docker compose exec coordinator bydiv submit 66362159 --bits 1:70 --wait
#
# Nothing here has TLS or tokens, so the only published port is the status page's, on loopback.
name: bydiv

x-service: &service
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 15s

services:
  coordinator:
    <<: *service
    image: bydiv-coordinator
    build: {context: ../.., dockerfile: deploy/container/Containerfile, target: coordinator}
    command: [coordinator, --listen, "0.0.0.0:7467", --http, "0.0.0.0:7468", --insecure]
    environment:
      BYDIV_COORDINATOR: localhost:7467
    ports: ["127.0.0.1:7468:7468"]
    volumes: ["data:/srv/bydiv/data"]
    healthcheck:
      test: [CMD, bydiv, status, --show, events]
      interval: 10s
      timeout: 10s

  worker:
    <<: *service
    image: bydiv-worker
    build: {context: ../.., dockerfile: deploy/container/Containerfile, target: worker}
    command: [worker, --coordinator, "coordinator:7467", --insecure, --name, worker]
    depends_on:
      coordinator: {condition: service_healthy}
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]

volumes:
  data:
