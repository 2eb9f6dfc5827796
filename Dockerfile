# docker build --tag mixtron .
# docker run --rm --user "$(id -u)" --volume "$PWD:/data" mixtron reproduce --configfile config/demo.yaml
# For Apptainer: apptainer build mixtron.sif docker-daemon://mixtron:latest
FROM python:3.12-slim
COPY requirements/base.lock /source/requirements/
RUN pip install --no-cache-dir --no-deps --requirement /source/requirements/base.lock
COPY . /source
RUN pip install --no-cache-dir --no-deps /source && rm -r /source
# The numeric code is compiled for the processor that runs it, so its cache lies with the results.
ENV MIXTRON_CACHE=.snakemake/cache/mixtron
WORKDIR /data
ENTRYPOINT ["mixtron"]
