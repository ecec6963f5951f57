"""Fits one encoder on many files, and encodes each of them, on Apache Spark.

    spark-submit encode_shards.py SPEC.lua SHARD... -o FOLDER [--lutensor COMMAND]

Every task is one lutensor command, whose output depends only on files that no later task changes.
lutensor puts an output in place only when it is whole, so Spark may repeat any task, even at once.
"""

import argparse
import os
import pathlib
import subprocess

from pyspark import SparkContext

FAN_IN = 4


def run_command(command):
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace")
    if result.returncode != 0:
        raise RuntimeError(f"{command} gave status {result.returncode}: {result.stderr}")


class Job:
    def __init__(self, context, lutensor, folder):
        self.context, self.lutensor, self.folder = context, lutensor, folder

    def run_stage(self, subcommand, operand_lists, pattern):
        """Runs a task for each list of operands, and gives their outputs in the same order."""
        outputs = [str(self.folder / pattern.format(i)) for i in range(len(operand_lists))]
        commands = [
            [self.lutensor, subcommand, *operands, "-o", output]
            for operands, output in zip(operand_lists, outputs)
        ]
        self.context.parallelize(commands, len(commands)).foreach(run_command)
        return outputs

    def fit(self, spec, shards):
        return self.run_stage("fit", [[spec, shard] for shard in shards], "partial/0-{:05}.json")

    def merge(self, encoders):
        """Merges neighbours. treeReduce's order depends on timing, and so would the rounding."""
        level = 0
        while len(encoders) > FAN_IN:
            level += 1
            groups = [encoders[i : i + FAN_IN] for i in range(0, len(encoders), FAN_IN)]
            encoders = self.run_stage("merge", groups, f"partial/{level}-{{:05}}.json")
        return self.run_stage("merge", [encoders], "encoder.json")[0]

    def encode(self, encoder, shards):
        self.run_stage("encode", [[encoder, shard] for shard in shards], "part-{:05}.npy")


def command_path(command):
    """Executors have another working folder. A bare name is left for their PATH."""
    return os.path.abspath(command) if os.sep in command else command


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("spec", type=os.path.abspath, help="a Lua file that returns an encoder")
    parser.add_argument("shards", type=os.path.abspath, nargs="+", help="CSV or Parquet files")
    parser.add_argument("-o", dest="folder", type=os.path.abspath, required=True, help="to create")
    parser.add_argument("--lutensor", type=command_path, default="lutensor", help="on every node")
    arguments = parser.parse_args()
    if os.path.exists(arguments.folder):
        parser.error(f"{arguments.folder} exists, and its files could be taken for this run's")
    return arguments


def main():
    arguments = parse_arguments()
    folder = pathlib.Path(arguments.folder)
    with SparkContext(appName="lutensor") as context:
        (folder / "partial").mkdir(parents=True)
        job = Job(context, arguments.lutensor, folder)
        encoder = job.merge(job.fit(arguments.spec, arguments.shards))
        job.encode(encoder, arguments.shards)
    (folder / "_SUCCESS").touch()


if __name__ == "__main__":
    main()
