from whichway.replication.study.job import job_log, write_json
from whichway.replication.study.shard import Shard, fit_shard

with job_log(snakemake.log[0]):
    write_json(snakemake.output.summary, fit_shard(Shard.from_plain(snakemake.params.shard)))
