FROM python:3.13-slim-trixie AS build
RUN python -m venv /opt/keyjury
WORKDIR /source
COPY requirements.txt .
RUN /opt/keyjury/bin/pip install --no-cache-dir -r requirements.txt
COPY . .
RUN /opt/keyjury/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim-trixie
# For `keyjury restore` of the first release's backups, which pg_dump made.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --no-create-home --home-dir /data keyjury && install -d -o keyjury -g keyjury -m 700 /data
COPY --from=build /opt/keyjury /opt/keyjury
ENV PATH=/opt/keyjury/bin:$PATH KEYJURY_HOME=/data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
# Docker may set http_proxy in a container, and this request must not go there.
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
CMD ["sh", "-c", "keyjury migrate --verbosity 0 && exec keyjury serve --host 0.0.0.0"]
