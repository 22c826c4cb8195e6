FROM python:3.12-slim

ENV LORE_HOME=/data \
    HF_HOME=/data/models \
    PIP_DISABLE_PIP_VERSION_CHECK=1 \
    PIP_NO_CACHE_DIR=1 \
    PIP_ROOT_USER_ACTION=ignore \
    PYTHONUNBUFFERED=1

# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home lore && install -d -o lore -g lore /data /secrets

WORKDIR /app
COPY requirements.txt .
RUN pip install -r requirements.txt
COPY . .
RUN pip install --no-deps .

USER lore
VOLUME /data
EXPOSE 8765
HEALTHCHECK --interval=15s --timeout=10s --start-period=120s \
    CMD ["python", "docker/health_check.py"]
CMD ["lore", "serve", "--host", "0.0.0.0"]
