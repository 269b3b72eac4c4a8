# Keep to classic syntax: the runner and act may build this without BuildKit.

FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY main.go ./
COPY internal ./internal
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath \
    -ldflags "-s -w -X github.com/tfwarden/tfwarden/internal/cli.version=${VERSION}" \
    -o /out/tfwarden .

FROM debian:bookworm-slim
# Terraform fetches modules with git and ssh. Common modules run python3 or curl while they plan.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl git openssh-client python3 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /out/tfwarden /usr/local/bin/tfwarden

# No USER: the runner's mounts need root. No shell in between: sh drops variables
# such as INPUT_WORKING-DIRECTORY, and signals must reach the binary.
ENTRYPOINT ["/usr/local/bin/tfwarden"]
