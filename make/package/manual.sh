#!/bin/sh
# manual.sh PROGRAM writes the man page from the program's own help, so that the two always agree.
set -eu
program=$1
export LC_ALL=C

# Plain text as roff.
escaped() { sed -e 's/\\/\\e/g; s/-/\\-/g' -e "s/'/\\\\(aq/g; s/^\\./\\\\\\&./"; }

cat <<END
.TH OFFERLAB 1 "" "$("$program" --version)" "User Commands"
.SH NAME
offerlab \- test Apache Mesos schedulers without a cluster
.SH SYNOPSIS
.B offerlab
.I COMMAND
.RI [ OPTION ...]
.SH DESCRIPTION
A YAML scenario builds offers, drives a scheduler against a simulated master, verifies what it
launched, and compares what happened with golden files.
Start with
.B offerlab init
and then
.BR "offerlab run" .
A file named
.B \-
is standard input.
.SH COMMANDS
END

for command in $("$program" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p'); do
    echo ".SS $command"
    "$program" "$command" --help | sed 's/OPTION[^]]*]/OPTION...]/' | escaped | awk '
        /^(Usage|(Help|Application) Options):/ || /^  \\-h, / || /^$/ { next }
        /^Example/ { print ".PP\n" $0 "\n.IP\n.EX"; example = 1; next }
        example { sub(/^ +/, ""); print; next }
        /^  offerlab / { sub(/^ +/, ""); print ".B " $0 "\n.PP"; next }
        /^  \\-/ { sub(/^ +/, ""); sub(/  +/, "\n"); print ".TP\n.B " $0; next }
        { sub(/^ +/, ""); print }
        END { if (example) print ".EE" }'
done

cat <<'END'
.SH EXIT STATUS
.TP
.B 0
Everything held.
.TP
.B 1
A check failed, files differ, or nothing matched.
.TP
.B 2
Bad usage or input.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
The manual in
.IR share/doc/offerlab/docs ,
under the prefix that offerlab is installed in.
END
