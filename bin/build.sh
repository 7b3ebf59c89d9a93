# shellcheck shell=bash
# Builds a checkout for its launchers. Sourced by common.sh; a release does not have it.

builds=${root:?}/target/launcher

# Prints what a build is made from, relative to $root.
build_inputs() {
  local module
  printf '%s\n' pom.xml mvnw .mvn conf bin/build.sh
  sed -n 's:.*<module>\(.*\)</module>.*:\1:p' "$root/pom.xml" | while read -r module; do
    echo "$module/pom.xml"
    if [[ $module != bench && -d $root/$module/src/main ]]; then echo "$module/src/main"; fi
  done
}

# Sets $build to a folder that holds the build of the present sources.
# The folder is named by their checksum and never changes, so a later build cannot disturb a running server.
build_if_changed() {
  local checksum
  # shellcheck disable=SC2046 # the inputs have no spaces
  checksum=$(cd "$root" && {
    find $(build_inputs) "$JAVA_HOME/release" -type f -exec cksum {} + | LC_ALL=C sort
    pwd
  } | cksum)
  build=$builds/build-${checksum%% *}
  [[ -e $build/id ]] && return
  lock_builds
  [[ -e $build/id ]] || make_build </dev/null >&2
  rm -f "$builds/lock"
}

# The lock is a symlink to its holder's process id, since macOS has no flock.
lock_builds() {
  local holder told=
  mkdir -p "$builds"
  [[ -w $builds ]] || fail "cannot build, because $builds is not writable"
  until ln -s $$ "$builds/lock" 2>/dev/null; do
    holder=$(readlink "$builds/lock") || continue
    if [[ $holder != "$$" ]] && kill -0 "$holder" 2>/dev/null; then
      [[ $told ]] || echo "omnigraph: waiting for the build in process $holder" >&2
      told=yes
      sleep 1
    else
      rm -f "$builds/lock"
    fi
  done
}

# Builds a copy of the sources, so that Maven or an IDE can be at work in the checkout meanwhile.
make_build() {
  local copy
  echo "omnigraph: building; the first time, this also downloads Maven and the libraries"
  remove_unused_builds
  copy=$(mktemp -d "$builds/build-XXXXXX")
  # shellcheck disable=SC2046
  tar -C "$root" -cf - $(build_inputs) | tar -C "$copy" -xf -
  (cd "$copy" && ./mvnw --batch-mode --quiet -Plauncher -DskipTests --projects cli --also-make package) ||
    fail "the build failed"

  rm -rf "$build"
  mkdir "$build"
  mv "$copy/cli/target/omnigraph.jar" "$copy/cli/target/lib" "$build"
  {
    sed -n 's:.*<jvm.flags>\(.*\)</jvm.flags>.*:\1:p' "$root/pom.xml"
    # By default the JVM writes its own messages to stdout, among the results.
    echo -XX:+DisplayVMOutputToStderr -Xlog:disable -Xlog:all=warning,aot*=off,cds*=off:stderr
  } >"$build/jvm.flags"
  rm -rf "$copy"
  # Last, since it also says that the build is whole.
  echo "${build##*/}" >"$build/id"
}

# A JVM names its build on its command line.
remove_unused_builds() {
  local running old
  running=$(ps -A -ww -o args= 2>/dev/null) || return 0
  for old in "$builds"/build-*; do
    [[ $running == *"${old##*/}/"* ]] || rm -rf "$old"
  done
}
