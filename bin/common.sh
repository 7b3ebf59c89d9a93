# shellcheck shell=bash
# Sourced by the scripts beside it, which set $root. Runs on the bash 3.2 of macOS too.

jdk_release=25
# Where .ci/run puts the JDK that it installs from conda-forge.
ci_jdk=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/omnigraph/jdk
# Where it puts the other programs that Debian lacks.
ci_tools=${ci_jdk%/*}/tools
builds=${root:?}/target/launcher
# Speeds up vector search. It costs 0.2 s and a warning at start, so short commands go without.
# shellcheck disable=SC2034 # used by the scripts
simd_flag=--add-modules=jdk.incubator.vector

fail() {
  printf 'omnigraph: %s\n' "$1" >&2
  exit 1
}

# Succeeds if $1 is a JDK, not just a runtime, whose major version passes the test "$2 $jdk_release".
is_jdk() {
  [[ -x $1/bin/javac && -r $1/release && $(<"$1/release") =~ JAVA_VERSION=\"([0-9]+) ]] &&
    test "${BASH_REMATCH[1]}" "$2" "$jdk_release"
}

# Exports JAVA_HOME. Takes a later JDK only when the one we test with is absent.
find_jdk() {
  local javac comparison home user=${HOME:-}
  javac=$(readlink -f "$(command -v javac)" 2>/dev/null) || true
  for comparison in -eq -gt; do
    for home in "${JAVA_HOME:-}" "${javac%/bin/javac}" \
      /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* \
      {,"$user"}/Library/Java/JavaVirtualMachines/*/Contents/Home \
      {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
      "$user"/{.sdkman/candidates/java,.jdks,.asdf/installs/java,.local/share/mise/installs/java}/* \
      "$ci_jdk/lib/jvm"; do
      if is_jdk "$home" "$comparison"; then
        export JAVA_HOME=$home
        return
      fi
    done
  done
  return 1
}

require_jdk() {
  find_jdk || fail "found no JDK $jdk_release. Install one, or point JAVA_HOME at yours:
  Debian 13, Ubuntu 24.04   sudo apt install openjdk-$jdk_release-jdk-headless
  macOS                     brew install openjdk@$jdk_release
  elsewhere                 https://adoptium.net/temurin/releases/?version=$jdk_release"
}

# First on the PATH, since Azurite needs a newer Node.js than Debian's.
use_ci_tools() {
  [[ ! -d $ci_tools/bin ]] || export PATH=$ci_tools/bin:$PATH
}

# Java decodes arguments and file names by the locale, and would mangle all but ASCII in the POSIX one.
use_utf8() {
  [[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8
}

# Prints what a build is made from, relative to $root.
build_inputs() {
  local module
  printf '%s\n' pom.xml mvnw .mvn conf bin/common.sh
  sed -n 's:.*<module>\(.*\)</module>.*:\1:p' "$root/pom.xml" | while read -r module; do
    echo "$module/pom.xml"
    if [[ $module != bench && -d $root/$module/src/main ]]; then echo "$module/src/main"; fi
  done
}

# Sets $build to a folder that holds omnigraph.jar, lib/, jvm.flags and omnigraph.aot for the present sources.
# The folder is named by their checksum and never changes, so a later build cannot disturb a running server.
require_build() {
  local checksum
  # shellcheck disable=SC2046 # the inputs have no spaces
  checksum=$(cd "$root" && {
    find $(build_inputs) "$JAVA_HOME/release" -type f -exec cksum {} + | LC_ALL=C sort
    pwd
  } | cksum)
  build=$builds/build-${checksum%% *}
  [[ -e $build/ready ]] && return
  lock_builds
  [[ -e $build/ready ]] || make_build </dev/null >&2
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
    # A traversal is mostly random reads, which huge pages make about a third quicker.
    if grep -qs '\[madvise\]' /sys/kernel/mm/transparent_hugepage/enabled; then echo -XX:+UseTransparentHugePages; fi
  } >"$build/jvm.flags"
  "$JAVA_HOME/bin/java" "@$build/jvm.flags" -XX:AOTCacheOutput="$build/omnigraph.aot" \
    -cp "$build/omnigraph.jar" omnigraph.cli.Rehearsal "$copy" >"$build/rehearsal.log" 2>&1 ||
    echo "omnigraph: commands will start more slowly; see $build/rehearsal.log"
  rm -rf "$copy"
  touch "$build/ready"
}

# A JVM names its build on its command line.
remove_unused_builds() {
  local running old
  running=$(ps -A -ww -o args= 2>/dev/null) || return 0
  for old in "$builds"/build-*; do
    [[ $running == *"${old##*/}/"* ]] || rm -rf "$old"
  done
}
