# shellcheck shell=bash
# Sourced by the scripts beside it, which set $root. Runs on the bash 3.2 of macOS too.

jdk_release=25
cache=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/omnigraph
# Where .ci/run puts the JDK that it installs from conda-forge.
ci_jdk=$cache/jdk
# Where it puts the other programs that Debian lacks.
ci_tools=$cache/tools
# Speeds up vector search. It costs 0.2 s and a warning at start, so short commands go without.
# shellcheck disable=SC2034 # used by the scripts
simd_flag=--add-modules=jdk.incubator.vector
# A traversal is mostly random reads, which huge pages make about a third quicker.
# shellcheck disable=SC2034
page_flag=-XX:-UseLargePages
if grep -qs '\[madvise\]' /sys/kernel/mm/transparent_hugepage/enabled; then page_flag=-XX:+UseTransparentHugePages; fi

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

# Sets $build to a folder that holds omnigraph.jar, lib/ and jvm.flags: that of a release, or one made from the sources.
require_build() {
  build=${root:?}/libexec
  if [[ ! -e $build/omnigraph.jar ]]; then
    # shellcheck source=bin/build.sh
    source "$root/bin/build.sh"
    build_if_changed
  fi
}

# Sets $aot to the JVM's cache of loaded classes, which fits only one JDK and one build. Fails if none can be made.
require_aot() {
  local checksum
  checksum=$(cat "$JAVA_HOME/release" "$build/id" - <<<"$build" | cksum)
  if [[ -w $build ]]; then aot=$build; else aot=$cache/aot; fi
  aot+=/${checksum%% *}.aot
  [[ -e $aot ]] || rehearse
  [[ -s $aot ]]
}

rehearse() {
  local work
  mkdir -p "${aot%/*}" 2>/dev/null && work=$(mktemp -d "$aot.XXXXXX" 2>/dev/null) || return 0
  [[ ! -t 2 ]] || echo "omnigraph: preparing quick starts, once" >&2
  # An empty file keeps a failure from being tried again.
  OMNIGRAPH_HOME=$work "$JAVA_HOME/bin/java" "@$build/jvm.flags" -XX:AOTCacheOutput="$work/aot" \
    -cp "$build/omnigraph.jar" omnigraph.cli.Rehearsal "$work" </dev/null >"$aot.log" 2>&1 || : >"$work/aot"
  mv "$work/aot" "$aot"
  rm -rf "$work"
}
