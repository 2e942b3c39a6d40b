# A CPU head, and GPU spot workers from zero. docs/cluster.md has the steps; deploy infra/stack.yaml first.
cluster_name: renyi  # the head's role may launch and end only instances of this name
max_workers: 8
upscaling_speed: 8
idle_timeout_minutes: 3
auth_mode: token

provider:
  type: aws
  region: us-east-1
  cache_stopped_nodes: false  # end nodes, since stopped ones still cost money

auth:
  ssh_user: ubuntu

docker:
  container_name: renyi
  head_image: rayproject/ray:2.61.0-py314-cpu
  worker_image: rayproject/ray:2.61.0-py314-cu128

head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0}  # it runs the driver, and takes no shards
    node_config:
      InstanceType: m6i.xlarge
      IamInstanceProfile: {Name: renyi-head}
      # Without a group of ours, Ray makes one that opens SSH to the world.
      SecurityGroupIds: &group [sg-FROM-THE-STACK]
      ImageId: &image resolve:ssm:/aws/service/deeplearning/ami/x86_64/base-oss-nvidia-driver-gpu-ubuntu-22.04/latest/ami-id
      MetadataOptions: &metadata {HttpTokens: required}
      BlockDeviceMappings: &disk
        - DeviceName: /dev/sda1
          Ebs: {VolumeSize: 150, VolumeType: gp3, Encrypted: true}
  gpu:
    min_workers: 0
    max_workers: 8
    resources: {CPU: 4, GPU: 1}
    node_config:
      InstanceType: g6.xlarge
      InstanceMarketOptions: {MarketType: spot}
      IamInstanceProfile: {Name: renyi-worker}
      SecurityGroupIds: *group
      ImageId: *image
      MetadataOptions: *metadata
      BlockDeviceMappings: *disk

# Only the dependencies are installed. Each job brings renyi itself, in its working directory.
file_mounts:
  ~/renyi/pyproject.toml: pyproject.toml
  ~/renyi/constraints.txt: constraints.txt
setup_commands:
  - >-
    python -c "import sys, tomllib; print(*tomllib.load(sys.stdin.buffer)['project']['dependencies'], sep='\n')"
    < ~/renyi/pyproject.toml > ~/requirements.txt
head_setup_commands:
  - pip install torch --no-deps -c ~/renyi/constraints.txt --index-url https://download.pytorch.org/whl/cpu
  - pip install -r ~/requirements.txt -c ~/renyi/constraints.txt
worker_setup_commands:
  - pip install -r ~/requirements.txt -c ~/renyi/constraints.txt

# The dashboard listens on the head's loopback. `ray dashboard cluster.yaml` reaches it through SSH.
head_start_ray_commands:
  - ray stop
  - >-
    ulimit -n 65536; ray start --head --port=6379 --autoscaling-config=~/ray_bootstrap_config.yaml
    --dashboard-host=127.0.0.1 --disable-usage-stats
worker_start_ray_commands:
  - ray stop
  - ulimit -n 65536; ray start --address=$RAY_HEAD_IP:6379 --disable-usage-stats
