#!/bin/sh
# Runs a job array under a Slurm of one node, kills one task, and runs that one again.
# It runs in a network namespace of its own, which has only a loopback, and in a PID namespace,
# so that the daemons end with it. Its arguments are the documented sbatch command.
set -eu
hostname localhost
ip link set lo up
# With 127.0.0.1 alone, getaddrinfo tells Slurm that the machine has no IPv4.
ip address add 127.0.0.2/8 dev lo

mkdir state spool
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthType=auth/none
CredType=cred/none
SlurmUser=root
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 Gres=gpu:2
PartitionName=all Nodes=localhost Default=YES
END
# Slurm wants a device file for each GPU, and never opens it.
printf 'Name=gpu File=%s\n' /dev/null /dev/zero >gres.conf
export SLURM_CONF="$PWD/slurm.conf"
/usr/sbin/slurmctld
/usr/sbin/slurmd -N localhost

# Waits up to two minutes for a command to succeed.
await() {
    deadline=$(($(date +%s) + 120))
    until "$@"; do
        [ "$(date +%s)" -lt "$deadline" ] || { cat ./*.log ./*.out; exit 1; }
        sleep 0.2
    done
}
is_up() { [ "$(sinfo --noheader --format %t)" = idle ]; }
has_no_jobs() { [ -z "$(squeue --noheader)" ]; }
await is_up

# The stand-in runtime kills the task that launches this kernel.
STAND_IN_KILL=x32_MI sh -c "$1"
await has_no_jobs
[ ! -e out/2_BenchmarkData ]
sh -c "$2"
await has_no_jobs
