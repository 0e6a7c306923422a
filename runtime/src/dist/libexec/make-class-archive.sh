# shellcheck shell=bash
# Makes an archive of the classes that the launcher has recorded. None of them is run.
# Takes the draft folder, which is named after the archive; java; and the class path.
set -u
draft=$1 archive=${1%.*} cache=${1%/*}
umask 77
unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
cd "$draft" || exit
trap 'rm -rf "$draft"' EXIT

# One at a time. A start that finds its archive still missing records again.
exec 9<"$cache"
flock -w 60 9 && [[ ! -e $archive && ! -e $archive.failed ]] || exit

if nice "$2" @options -Xshare:dump -XX:SharedClassListFile=classes -XX:SharedArchiveFile=draft.jsa -cp "$3" &>log && sync draft.jsa; then
  mv draft.jsa "$archive"
  # Its drafts from starts that were killed or refused. A JVM that is just starting would complain of a missing one.
  find "$cache" -mindepth 1 -maxdepth 1 -name "${archive##*/}.*" -mmin +1 -exec rm -rf {} +
else
  mv log "$archive.failed"
fi

# What killed starts have left, failures that are due for another try, and all but the newest archives.
find "$cache" -mindepth 1 -maxdepth 1 -name '*.jsa.*' -mtime +0 -exec rm -rf {} +
# shellcheck disable=SC2012
(cd "$cache" && ls -t -- *.jsa | tail -n +13 | xargs rm -f)
