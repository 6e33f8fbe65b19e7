# From the repository's root: docker build -f docker/Dockerfile -t nightledger .

FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/nightledger UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /src
# The dependencies come first, so that a change to the code does not fetch them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY README.md LICENSE ./
COPY api api
COPY engine engine
COPY projections projections
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home nightledger && install -d -o nightledger -m 700 /data
COPY --from=build /opt/nightledger /opt/nightledger
ENV PATH=/opt/nightledger/bin:$PATH \
    NIGHTLEDGER_HOST=0.0.0.0 \
    NIGHTLEDGER_PORT=8020 \
    NIGHTLEDGER_DATABASE=/data/nightledger.db
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8020
HEALTHCHECK --interval=10s --timeout=8s --start-period=30s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['NIGHTLEDGER_PORT'])); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["nightledger"]
CMD ["serve"]
