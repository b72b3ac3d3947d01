# Any Debian image with Python 3.14 will do as the base.
ARG BASE=python:3.14-slim-bookworm

FROM ${BASE} AS build
# pip's options for finding a CPU build of torch. PyPI's own build brings gigabytes of CUDA.
ARG TORCH_SOURCE="--index-url https://download.pytorch.org/whl/cpu"
ENV PIP_NO_CACHE_DIR=1 PIP_CONSTRAINT=/src/constraints.txt PATH=/opt/cosim/bin:$PATH
WORKDIR /src
COPY constraints.txt ./
# The constraints file pins the versions, and TORCH_SOURCE is several words.
# hadolint ignore=DL3013,SC2086
RUN python3 -m venv /opt/cosim && pip install --no-deps ${TORCH_SOURCE} torch
COPY . ./
# hadolint ignore=DL3013
RUN pip install . \
    && rm -r /opt/cosim/lib/python*/site-packages/torch/include
# On x86-64, polars needs AVX2 anyway. Without it, the learners' kernels are much slower.
RUN if [ "$(uname -m)" = x86_64 ]; then \
        echo 'import os; os.environ.setdefault("NUMBA_CPU_FEATURES", "+avx2,+fma")' \
        > "$(python -c 'import site; print(site.getsitepackages()[0])')/avx2.pth"; \
    fi

FROM ${BASE}
# SUMO needs these even without a screen. Debian drops old versions, so they cannot be pinned.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgl1 libx11-6 libxext6 libxrender1 libatomic1 libexpat1 \
    && rm -r /var/lib/apt/lists/* \
    && useradd --uid 1000 cosim \
    && install -d -o cosim -g cosim /data
COPY --from=build /opt/cosim /opt/cosim
COPY scripts/compile_kernels.py /opt/cosim/
# Kernels for a generic processor are valid wherever the image runs. A uid given with --user has
# no home and no name, and torch asks for both.
ENV PATH=/opt/cosim/bin:$PATH COSIM_CACHE=/var/cache/cosim NUMBA_CPU_NAME=generic HOME=/tmp USER=cosim
RUN python /opt/cosim/compile_kernels.py && chmod -R a+rwX /var/cache/cosim && rm -rf /tmp/.[!.]* /tmp/*
USER 1000
WORKDIR /data
ENTRYPOINT ["cosim"]
CMD ["demo"]
