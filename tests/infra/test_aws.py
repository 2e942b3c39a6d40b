"""cluster.yaml and infra/, against moto. None of this has run on AWS."""

import json
import re
from pathlib import Path

import pytest

boto3, cfnlint, moto, yaml = map(pytest.importorskip, ("boto3", "cfnlint.api", "moto", "yaml"))

ROOT = Path(__file__).parents[2]
TEMPLATE = (ROOT / "infra/stack.yaml").read_text()


@pytest.fixture
def stack(tmp_path, monkeypatch):
    """The deployed stack's outputs."""
    monkeypatch.setenv("HOME", str(tmp_path))  # Ray writes a key into ~/.ssh
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    monkeypatch.delenv("AWS_ENDPOINT_URL", raising=False)
    monkeypatch.chdir(ROOT)
    with moto.mock_aws():
        formation = boto3.client("cloudformation")
        parameters = [{"ParameterKey": "SshFrom", "ParameterValue": "203.0.113.7/32"}]
        formation.create_stack(
            StackName="renyi", TemplateBody=TEMPLATE, Parameters=parameters, Capabilities=["CAPABILITY_NAMED_IAM"]
        )
        [deployed] = formation.describe_stacks(StackName="renyi")["Stacks"]
        assert deployed["StackStatus"] == "CREATE_COMPLETE"
        yield {output["OutputKey"]: output["OutputValue"] for output in deployed["Outputs"]}


def test_the_template_passes_cfn_lint():
    assert cfnlint.lint(TEMPLATE) == []


def test_the_bucket_is_encrypted_and_only_the_head_may_use_it(stack):
    encryption = boto3.client("s3").get_bucket_encryption(Bucket=stack["Bucket"])
    assert "AES256" in json.dumps(encryption["ServerSideEncryptionConfiguration"])
    iam = boto3.client("iam")

    def actions(profile):
        [role] = iam.get_instance_profile(InstanceProfileName=profile)["InstanceProfile"]["Roles"]
        found = set()
        for name in iam.list_role_policies(RoleName=role["RoleName"])["PolicyNames"]:
            policy = str(iam.get_role_policy(RoleName=role["RoleName"], PolicyName=name)["PolicyDocument"])
            found.update(re.findall(r"\b(?:s3|ec2|iam|ssm):[A-Z*]\w*", policy))
        return found

    assert actions("renyi-worker") == set()
    assert {"s3:PutObject", "ec2:RunInstances", "iam:PassRole"} <= actions("renyi-head")
    assert not any("*" in action for action in actions("renyi-head"))


def test_ray_validates_the_cluster_and_launches_its_nodes_in_our_group(stack):
    from ray.autoscaler._private.aws.node_provider import AWSNodeProvider
    from ray.autoscaler._private.util import prepare_config, validate_config

    text = (ROOT / "cluster.yaml").read_text().replace("sg-FROM-THE-STACK", stack["SecurityGroup"])
    config = prepare_config(yaml.safe_load(text))
    validate_config(config)
    assert "--dashboard-host=127.0.0.1" in config["head_start_ray_commands"][-1]
    config = AWSNodeProvider.bootstrap_config(config)
    provider, ec2 = AWSNodeProvider(config["provider"], config["cluster_name"]), boto3.client("ec2")
    image = ec2.describe_images(Owners=["amazon"])["Images"][0]["ImageId"]  # moto does not resolve SSM names
    for name, node_type in config["available_node_types"].items():
        provider.create_node(node_type["node_config"] | {"ImageId": image}, {"Name": name}, 1)

    head, worker = (found["Instances"][0] for found in ec2.describe_instances()["Reservations"])
    assert (head.get("InstanceLifecycle"), worker["InstanceLifecycle"]) == (None, "spot")
    assert {group["GroupId"] for node in (head, worker) for group in node["SecurityGroups"]} == {stack["SecurityGroup"]}
    rules = [rule for group in ec2.describe_security_groups()["SecurityGroups"] for rule in group["IpPermissions"]]
    assert [(rule["ToPort"], each["CidrIp"]) for rule in rules for each in rule["IpRanges"]] == [(22, "203.0.113.7/32")]
