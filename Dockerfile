FROM python:3.11-slim-bookworm

# Debian's revisions are left open, because it removes an old one with each security fix.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        'fonts-dejavu-core=2.37-*' \
        'fonts-noto-cjk=1:20220127*' \
        'libharfbuzz-subset0=6.0.*' \
        'libpango-1.0-0=1.50.*' \
        'libpangoft2-1.0-0=1.50.*' \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 fourfold

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt '/src[server]' && rm -rf /src

USER 1000
WORKDIR /home/fourfold

EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health', timeout=5)"]
CMD ["gunicorn", "--config", "python:fourfold.web.gunicorn_settings", "--bind", "0.0.0.0:8000"]
