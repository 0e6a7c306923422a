# shellcheck shell=bash
# Part of bin/bobbin: reads the site's hadoop-env.sh and yarn-env.sh, and finds its Hadoop as Hadoop's own scripts would.
# Those files run in this shell, so that what they export and limit reaches the JVM. The prefix keeps our names from theirs.

# They are written for a shell that forgives errors and unset variables.
bobbin_source() {
  local bobbin_directory=$PWD bobbin_of_windows=$'s/\r$//; 1s/^\xef\xbb\xbf//'
  bobbin_file=$1
  [[ -e $bobbin_file ]] || return 0
  if [[ ! -r $bobbin_file ]]; then
    bobbin_warn "$bobbin_file is left out, because this user cannot read it."
    return
  fi
  shift
  trap 'bobbin_fail "$bobbin_file has ended the command, with status $?."' EXIT
  set +euo pipefail
  # shellcheck disable=SC1090
  if [[ $(sed "$bobbin_of_windows" "$bobbin_file") == "$(<"$bobbin_file")" ]]; then
    . "$bobbin_file" </dev/null >&2 # By its name, which it may use to find others.
  else
    . <(sed "$bobbin_of_windows" "$bobbin_file") </dev/null >&2
  fi
  set -euo pipefail
  trap - EXIT
  unset IFS
  # After sudo, this user may be unable to enter it.
  [[ $PWD == "$bobbin_directory" ]] || cd "$bobbin_directory"
}

# Prints the directory that the command will use, unless it is the local cluster's. The arguments of "run" end at the user's command.
bobbin_conf_directory() {
  local command=${1:-} before=-
  while (($#)) && [[ $1 != -- ]]; do
    [[ $command != run || $1 == -* || $before =~ ^-[^=]*$ ]] || break
    before=$1
    case $1 in
      --conf) printf %s "${2:-}" && return ;;
      --conf=*) printf %s "${1#*=}" && return ;;
    esac
    shift
  done
  local usual=$bobbin_home/conf
  [[ ! -d ~/.bobbin/local/conf ]] || usual=
  printf %s "${BOBBIN_CONF_DIR:-${HADOOP_CONF_DIR:-$usual}}"
}

bobbin_read_environment() {
  local bobbin_conf=$1 bobbin_layout=
  export HADOOP_CONF_DIR=$bobbin_conf
  if [[ ! ${HADOOP_HOME:-} && $bobbin_conf == */etc/hadoop && -d ${bobbin_conf%/etc/hadoop}/share/hadoop/common ]]; then
    HADOOP_HOME=${bobbin_conf%/etc/hadoop}
  fi
  # A vendor's layout comes first, unless only hadoop-env.sh says where Hadoop is.
  bobbin_read_layout
  bobbin_source "$bobbin_conf/hadoop-env.sh"
  bobbin_read_layout
  bobbin_source "$bobbin_conf/yarn-env.sh"

  local name
  for name in HADOOP_HOME HADOOP_COMMON_HOME HADOOP_HDFS_HOME HADOOP_YARN_HOME HADOOP_MAPRED_HOME; do
    [[ ! ${!name:-${HADOOP_HOME:-}} ]] || export "$name=${!name:-$HADOOP_HOME}"
  done
  [[ ! ${YARN_LOG_DIR:-${HADOOP_LOG_DIR:-}} ]] || export HADOOP_LOG_DIR=${YARN_LOG_DIR:-$HADOOP_LOG_DIR}
  [[ ! ${HADOOP_CLASSPATH:-} ]] || export HADOOP_CLASSPATH
  BOBBIN_HADOOP_CLASSPATH=${BOBBIN_HADOOP_CLASSPATH-$(bobbin_hadoop_class_path)}
  export BOBBIN_HADOOP_CLASSPATH
}

bobbin_read_layout() {
  HADOOP_HOME=${HADOOP_HOME:-${HADOOP_PREFIX:-${HADOOP_COMMON_HOME:-}}}
  if [[ $HADOOP_HOME && ! $bobbin_layout ]]; then
    bobbin_layout=${HADOOP_LIBEXEC_DIR:-$HADOOP_HOME/libexec}/hadoop-layout.sh
    bobbin_source "$bobbin_layout"
  fi
}

# Prints the class path of the site's own daemons. Optional tools bring all the tools' jars, and not only the named ones'.
bobbin_hadoop_class_path() {
  local entries=()
  if [[ ${HADOOP_HOME:-} ]]; then
    entries+=(
      "$HADOOP_COMMON_HOME/${HADOOP_COMMON_LIB_JARS_DIR:-share/hadoop/common/lib}/*"
      "$HADOOP_COMMON_HOME/${HADOOP_COMMON_DIR:-share/hadoop/common}/*"
      "$HADOOP_HDFS_HOME/${HDFS_LIB_JARS_DIR:-share/hadoop/hdfs/lib}/*"
      "$HADOOP_HDFS_HOME/${HDFS_DIR:-share/hadoop/hdfs}/*"
      "$HADOOP_MAPRED_HOME/${MAPRED_LIB_JARS_DIR:-share/hadoop/mapreduce/lib}/*"
      "$HADOOP_MAPRED_HOME/${MAPRED_DIR:-share/hadoop/mapreduce}/*"
      "$HADOOP_YARN_HOME/${YARN_LIB_JARS_DIR:-share/hadoop/yarn/lib}/*"
      "$HADOOP_YARN_HOME/${YARN_DIR:-share/hadoop/yarn}/*")
    if [[ ${HADOOP_OPTIONAL_TOOLS:-} ]]; then
      entries+=("${HADOOP_TOOLS_HOME:-$HADOOP_HOME}/${HADOOP_TOOLS_LIB_JARS_DIR:-${HADOOP_TOOLS_DIR:-share/hadoop/tools}/lib}/*")
    fi
  fi
  local own=${YARN_USER_CLASSPATH:-${HADOOP_CLASSPATH:-}}
  if [[ $own && ${YARN_USER_CLASSPATH_FIRST:-${HADOOP_USER_CLASSPATH_FIRST:-}} ]]; then
    entries=("$own" ${entries[@]+"${entries[@]}"})
  elif [[ $own ]]; then
    entries+=("$own")
  fi
  local IFS=:
  printf %s "${entries[*]:-}"
}

# For a daemon, and for the command that checks its configuration.
bobbin_warn_of_gaps() {
  local file
  if [[ -e $1/hadoop-env.sh && ! ${HADOOP_HOME:-} ]]; then
    bobbin_warn "Nothing says where Hadoop is, so containers get no HADOOP_COMMON_HOME or the like. Set HADOOP_HOME in $1/hadoop-env.sh."
  elif [[ ${HADOOP_HOME:-} && ! -d $HADOOP_HOME ]]; then
    bobbin_warn "HADOOP_HOME is $HADOOP_HOME, which is no directory."
  fi
  if [[ ${JAVA_HOME:-} && ! -x $JAVA_HOME/bin/java ]]; then
    bobbin_warn "JAVA_HOME is $JAVA_HOME, which has no bin/java, so containers that need Java will fail."
  fi
  for file in "$1"/shellprofile.d/*.sh "$1"/hadoop-user-functions.sh; do
    if [[ -e $file && $file != */example.sh ]]; then
      bobbin_warn "$file is not read. If it adds jars, put them in HADOOP_CLASSPATH."
    fi
  done
}
