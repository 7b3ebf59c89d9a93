FROM eclipse-temurin:25-jdk AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    ./mvnw --batch-mode --no-transfer-progress -Plauncher -DskipTests --projects cli --also-make package

# Not Alpine: Lance and Cedar need glibc.
FROM eclipse-temurin:25-jre
COPY --from=build /source/cli/target/lib /opt/omnigraph/lib
COPY --from=build /source/cli/target/omnigraph.jar /opt/omnigraph/omnigraph.jar
RUN install -d -o 10001 -g 10001 /var/cache/omnigraph
USER 10001:10001

# Nothing is written outside /tmp and /var/cache/omnigraph. Native libraries are unpacked into both, and run from there.
# The cache is a folder below the mount point, because it must be private and a fresh volume often is not.
ENV OMNIGRAPH_CACHE_DIR=/var/cache/omnigraph/private
ENV OMNIGRAPH_BIND=0.0.0.0:8080
ENV LC_ALL=C.UTF-8
EXPOSE 8080

# No shell, so that SIGTERM reaches the server. Half the memory is left for Lance, sockets and the page cache.
ENTRYPOINT ["java", \
    "--add-opens=java.base/java.nio=ALL-UNNAMED", "--enable-native-access=ALL-UNNAMED", \
    "--sun-misc-unsafe-memory-access=allow", "--add-modules=jdk.incubator.vector", \
    "-XX:+DisplayVMOutputToStderr", "-XX:MaxRAMPercentage=50", "-XX:+UseParallelGC", "-XX:+ExitOnOutOfMemoryError", \
    "-jar", "/opt/omnigraph/omnigraph.jar"]
CMD ["serve"]
