"""Which models are in each layer of `conventions`."""

from dataclasses import replace

from dbt_vocab.project.manifest import Manifest, Node, matching
from dbt_vocab.vocabulary.model import Vocabulary


def layer_members(vocabulary: Vocabulary, manifest: Manifest) -> dict[str, list[Node]]:
    """A model belongs to the first layer that picks it. In a package, `path:` starts at its root."""
    left = {node.id: replace(node, in_root=True) for node in manifest.nodes.values() if node.kind == "model"}
    members = {}
    for name, layer in vocabulary.spec.conventions.layers.items():
        picked = matching(left.values(), layer.applies_to)
        members[name] = [manifest.nodes[left.pop(node.id).id] for node in picked]
    return members
