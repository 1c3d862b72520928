# From the repository's top folder:
#   docker build -f docs/deploy/Dockerfile -t everacre .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /everacre ./cmd/everacre && mkdir /data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /everacre /usr/bin/everacre
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
# The content folder is /data/my-world, and the database /data/my-world.db.
WORKDIR /data
VOLUME /data
ENV EVERACRE_HTTP=:8080 EVERACRE_UDP=:7777
EXPOSE 8080/tcp 7777/udp
ENTRYPOINT ["/usr/bin/everacre"]
CMD ["serve"]
