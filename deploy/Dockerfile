# Build from the checkout's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 VOUCHFOLIO_HOME=/data VOUCHFOLIO_CACHE=/cache

# The requirements first, so that a change of code does not install them again.
COPY requirements.txt /source/
RUN pip install --no-cache-dir -r /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home --uid 1000 vouchfolio \
    && install -d -o vouchfolio -m 700 /data /cache

USER vouchfolio
WORKDIR /data
VOLUME ["/data", "/cache"]
EXPOSE 8000
ENTRYPOINT ["vouchfolio"]
CMD ["serve", "--host", "0.0.0.0"]
