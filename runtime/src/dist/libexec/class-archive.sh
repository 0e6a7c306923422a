# shellcheck shell=bash
# Part of bin/bobbin: starts the JVM from an archive of classes that it has already parsed and verified, or has the launcher
# record what one needs. The JVM trusts an archive as it does its own code.

# Whether only this user and root can change a folder, or put another in its place. The path has no links.
bobbin_is_private() {
  local path=$1 chain=() owner mode
  while [[ $path ]]; do
    chain+=("$path")
    path=${path%/*}
  done
  local modes sticky=0
  [[ -O $1 ]] && modes=$(stat -c '%u %a' -- "${chain[@]}" /) || return 1
  while read -r owner mode; do
    ((owner == EUID || owner == 0)) && ((!(8#$mode & 8#22) || 8#$mode & sticky)) || return 1
    sticky=$((8#1000)) # Above it, a folder such as /tmp will do.
  done <<<"$modes"
}

# Sets bobbin_cache, or fails. It makes no folder in another user's, as it would after sudo.
bobbin_find_cache() {
  local above wanted=${XDG_CACHE_HOME:-${HOME:-nowhere}/.cache}/bobbin/$HOSTNAME
  [[ $wanted == /* ]] || return 1
  above=$wanted
  until [[ -d $above/ ]]; do above=${above%/*}; done
  [[ $above == "$wanted" ]] || { [[ -O $above/ || -k $above/ ]] && (umask 77 && mkdir -p -- "$wanted"); } || return 1
  # Java gives a meaning to both characters.
  bobbin_cache=$(readlink -f -- "$wanted") && [[ $bobbin_cache != *[:%]* ]] && bobbin_is_private "$bobbin_cache"
}

# Takes the kind of command.
bobbin_use_archive() {
  ! bobbin_is_given '-Xshare|-XX:[+-]?(Shared|ArchiveClasses|AutoCreateShared|RecordDynamic|DumpLoaded|AOT)' || return 0
  bobbin_find_cache 2>/dev/null || return 0

  local word layout=() key archive draft
  bobbin_split "${bobbin_defaults[*]} $bobbin_given"
  for word in "${bobbin_words[@]}"; do
    if [[ $word =~ ^-(Xmx|XX:[+-]?(Use(Serial|Parallel|G1|Z|Shenandoah)GC$|UseComp(ressed|act)|MaxRAM|MaxHeapSize|ObjectAlign|Unlock)) ]]; then
      layout+=("$word")
    fi
  done
  # A reproducible build gives every jar the same date, so they are told apart by inode and its last change.
  key=$({
    echo "${layout[*]:-}"
    stat -L -c '%n %s %i %Z' -- "$bobbin_java_home/lib/modules" "$bobbin_home"/{lib,bundles}/*.jar
  } 2>/dev/null | cksum) || return 0
  archive=$bobbin_cache/$1-${key%% *}.jsa

  if [[ -O $archive && ! -L $archive ]]; then
    # Java goes on without an archive that does not suit it, and would say so on standard output.
    bobbin_defaults+=("-XX:SharedArchiveFile=$archive" '-Xlog:cds*=off')
  elif [[ ! -e $archive.failed ]] && draft=$(mktemp -d "$archive.XXXXXX" 2>/dev/null); then
    printf '%s\n' ${layout[@]+"${layout[@]}"} 2>/dev/null >"$draft/options" || return 0
    bobbin_defaults+=("-XX:DumpLoadedClassList=$draft/loaded" "-Dbobbin.archive.draft=$draft")
  fi
}
