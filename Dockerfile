FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY policies policies
COPY webhook webhook
RUN python -m venv /opt/usher && /opt/usher/bin/pip install --no-cache-dir --constraint constraints.txt ".[cel]"

FROM python:3.11-slim
COPY --from=build /opt/usher /opt/usher
ENV PATH=/opt/usher/bin:$PATH
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["usher"]
CMD ["--help"]
