# shellcheck shell=bash
# Part of bin/bobbin: chooses the JVM, and carries over the options that the site gives Hadoop's. Both may date from Java 8.

bobbin_is_too_old() {
  [[ -e $1/lib/rt.jar || -e $1/jre/lib/rt.jar ]] || grep -qsE '^JAVA_VERSION="(1|9|1[0-6])[."+-]' "$1/release"
}

# Sets bobbin_java_home. The argument is JAVA_HOME as it was before the site's files were read.
bobbin_choose_java() {
  local candidate on_path old=
  if [[ ${BOBBIN_JAVA_HOME:-} ]]; then
    if [[ ! -x $BOBBIN_JAVA_HOME/bin/java ]] || bobbin_is_too_old "$BOBBIN_JAVA_HOME"; then
      bobbin_fail "BOBBIN_JAVA_HOME is $BOBBIN_JAVA_HOME, which is not Java 17 or later."
    fi
    bobbin_java_home=$BOBBIN_JAVA_HOME
    return
  fi
  [[ ! $1 || -x $1/bin/java ]] || bobbin_fail "JAVA_HOME is $1, which has no bin/java. Point it at Java 17 or later."
  on_path=$(readlink -f "$(command -v java)") || true
  for candidate in "$1" "${JAVA_HOME:-}" "${on_path%/bin/*}"; do
    if [[ $candidate && -x $candidate/bin/java ]]; then
      bobbin_java_home=$candidate
      bobbin_is_too_old "$candidate" || return 0
      old=$candidate
    fi
  done
  [[ $old ]] || bobbin_fail "Found no java. Install Java 17 or later, or set JAVA_HOME."
  bobbin_fail "$old is older than Java 17. Set BOBBIN_JAVA_HOME to a later one; containers keep JAVA_HOME."
}

# Sets bobbin_words, and makes one word of each option that takes the next as its value.
bobbin_split() {
  local words word pending=
  read -r -d '' -a words <<<"$1" || true
  bobbin_words=()
  for word in ${words[@]+"${words[@]}"}; do
    if [[ $word =~ ^--add-(opens|exports|reads|modules)$ ]]; then
      pending=$word=
    else
      bobbin_words+=("$pending$word")
      pending=
    fi
  done
}

bobbin_java_takes() {
  { "$bobbin_java_home/bin/java" "$@" -XX:-AlwaysPreTouch -version; } &>/dev/null
}

# Properties, sizes and agents are not tried: Java takes them, and an agent would open its port.
bobbin_is_doubtful() {
  [[ $1 == -Djava.ext.dirs=* || $1 == -Djava.endorsed.dirs=* || ! $1 =~ ^-(D|Xm[nsx]|javaagent:|agentlib:|agentpath:|Xrun) ]]
}

# A bare number is in megabytes.
bobbin_add_heap() {
  [[ $2 ]] || return 0
  [[ $2 == *[!0-9]* ]] && bobbin_options+=("$1$2") || bobbin_options+=("$1$2m")
}

# Takes RESOURCEMANAGER or NODEMANAGER. An option that this JVM refuses after those before it is left out, with a warning.
bobbin_add_daemon_options() {
  local own=YARN_$1_OPTS heap=YARN_$1_HEAPSIZE word doubtful=() taken=() is_taken=true
  bobbin_split "${YARN_OPTS:-${HADOOP_OPTS:-}} ${!own:-}"
  # Java goes by the last of an option, so a size among the words wins.
  bobbin_add_heap -Xmx "${!heap:-${YARN_HEAPSIZE:-${HADOOP_HEAPSIZE_MAX:-${HADOOP_HEAPSIZE:-}}}}"
  bobbin_add_heap -Xms "${HADOOP_HEAPSIZE_MIN:-}"
  for word in ${bobbin_words[@]+"${bobbin_words[@]}"}; do
    ! bobbin_is_doubtful "$word" || doubtful+=("$word")
  done
  ((${#doubtful[@]} == 0)) || bobbin_java_takes "${doubtful[@]}" || is_taken=false
  for word in ${bobbin_words[@]+"${bobbin_words[@]}"}; do
    if $is_taken || ! bobbin_is_doubtful "$word"; then
      bobbin_options+=("$word")
    elif bobbin_java_takes ${taken[@]+"${taken[@]}"} "$word"; then
      bobbin_options+=("$word")
      taken+=("$word")
    else
      bobbin_warn "The option $word of Hadoop's daemon is left out, because $bobbin_java_home refuses it."
    fi
  done
}

# A short command takes only the properties, such as the place of krb5.conf.
bobbin_add_client_options() {
  local word
  bobbin_split "${YARN_OPTS:-${HADOOP_OPTS:-}} ${YARN_CLIENT_OPTS:-${HADOOP_CLIENT_OPTS:-}}"
  for word in ${bobbin_words[@]+"${bobbin_words[@]}"}; do
    [[ $word != -D* ]] || bobbin_is_doubtful "$word" || bobbin_options+=("$word")
  done
}

# BOBBIN_OPTS wins. Java refuses two collectors, so one that is named there takes the place of the site's.
bobbin_add_own_options() {
  local word kept=() collector='-XX:\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC'
  bobbin_split "${BOBBIN_OPTS:-}"
  for word in ${bobbin_options[@]+"${bobbin_options[@]}"}; do
    [[ $word =~ ^$collector && ${BOBBIN_OPTS:-} =~ $collector ]] || kept+=("$word")
  done
  bobbin_options=(${kept[@]+"${kept[@]}"} ${bobbin_words[@]+"${bobbin_words[@]}"})
  # With those that Java itself takes from the environment.
  bobbin_given=" ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${bobbin_options[*]:-} ${_JAVA_OPTIONS:-}"
}

# Whether an option that was given starts as the pattern does, or is a file that may hold any.
bobbin_is_given() {
  [[ $bobbin_given =~ [[:space:]][\"\']?($1|@|-XX:(VMOptionsFile|Flags)=) ]]
}

# Takes options of the form -XX:. Java reads two variables before the command line, so ours would override what they set.
bobbin_add_defaults() {
  local word name
  for word; do
    name=${word#-XX:} name=${name#[+-]} name=${name%%=*}
    [[ "${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" =~ -XX:[+-]?$name ]] || bobbin_defaults+=("$word")
  done
}

# Chooses the compiler and the collector of a command. docs/performance.md has the reasons.
bobbin_tune() {
  local collector=(-XX:+UseSerialGC)
  # Code that only a start runs is not worth optimising. What a load runs passes the higher thresholds within seconds.
  local daemon=(-XX:+ExitOnOutOfMemoryError -XX:MetaspaceSize=96m -XX:CompileThresholdScaling=2
    -XX:Tier4InvocationThreshold=25000 -XX:Tier4MinInvocationThreshold=3000 -XX:Tier4CompileThreshold=75000
    -XX:Tier4BackEdgeThreshold=200000)
  case $1 in
    simulate) return ;;
    resourcemanager | local)
      bobbin_add_defaults "${daemon[@]}"
      collector=(-XX:+UseG1GC -XX:MaxGCPauseMillis=25)
      bobbin_is_given '-XX:(MaxTenuring|[+-](Always|Never)Tenure)' || collector+=(-XX:MaxTenuringThreshold=1)
      bobbin_is_given '-Xmn|-XX:(Max)?New' || collector+=(-XX:NewSize=32m)
      ;;
    nodemanager)
      bobbin_add_defaults "${daemon[@]}"
      bobbin_is_given '-Xm[ns]|-XX:(Max)?New|-XX:Initial(Heap|RAM)' || collector+=(-Xmn24m -XX:InitialRAMPercentage=0)
      ;;
    *) bobbin_add_defaults -XX:TieredStopAtLevel=1 ;;
  esac
  bobbin_is_given '-XX:[+-]?(Use[[:alnum:]]*GC\b|G1|MaxGCPause|GCPauseInterval|AggressiveHeap)' || bobbin_defaults+=("${collector[@]}")
}
