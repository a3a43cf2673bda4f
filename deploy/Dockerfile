# From the project's root: docker build -f deploy/Dockerfile -t peerrevenue .
FROM python:3.11-slim AS build
WORKDIR /src
RUN python -m venv /opt/peerrevenue/venv
COPY requirements/server.txt requirements/
RUN /opt/peerrevenue/venv/bin/pip install --no-cache-dir --require-hashes -r requirements/server.txt
COPY . .
RUN /opt/peerrevenue/venv/bin/pip install --no-index --no-deps --no-build-isolation .

FROM python:3.11-slim
RUN useradd --system --create-home --home-dir /var/lib/peerrevenue peerrevenue
COPY --from=build /opt/peerrevenue/venv /opt/peerrevenue/venv
ENV PATH=/opt/peerrevenue/venv/bin:$PATH PEERREVENUE_DATA_DIR=/var/lib/peerrevenue PYTHONUNBUFFERED=1
USER peerrevenue
WORKDIR /var/lib/peerrevenue
VOLUME /var/lib/peerrevenue
EXPOSE 8000
# Alone, the image is the whole site on SQLite. compose.yaml runs it as separate processes.
CMD ["peerrevenue", "up", "--host", "0.0.0.0"]
