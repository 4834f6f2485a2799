# The same programs as `make image`, built by a container engine: docker build -t localhost/infill:dev .
ARG GO_IMAGE=docker.io/library/golang:1.26-bookworm
# Supplies /bin/micromamba, which fetches the CUDA toolkit for the build.
ARG MICROMAMBA_IMAGE=docker.io/mambaorg/micromamba:2
# NVIDIA's driver needs glibc, at least as new as GO_IMAGE's.
ARG BASE_IMAGE=gcr.io/distroless/base-nossl-debian12:nonroot

FROM ${MICROMAMBA_IMAGE} AS micromamba

FROM ${GO_IMAGE} AS build
COPY --from=micromamba /bin/micromamba /usr/local/bin/
WORKDIR /src
COPY . .
ARG VERSION=0.0.0-dev
# 0 leaves out infill-cuda, and 1 fails where it cannot be built.
ARG CUDA=auto
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache \
    make programs VERSION="${VERSION}" CUDA="${CUDA}"

FROM ${BASE_IMAGE}
COPY --from=build /src/bin/image/ /usr/local/bin/
# GKE mounts the driver here without telling the loader.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/infill"]
