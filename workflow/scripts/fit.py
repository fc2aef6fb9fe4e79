from whichway.replication.study.job import job_log, write_json
from whichway.replication.study.shard import Shard, fit_shards

with job_log(snakemake.log[0]):
    shards = [Shard.from_plain(shard) for shard in snakemake.params.shards]
    write_json(snakemake.output.summary, fit_shards(*shards))
