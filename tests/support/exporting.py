"""Exporting with no questions asked."""

from storyproof.project.exchange import prepare_export


def export_file(content, source, file, packs=()):
    prepared = prepare_export(content, source, file, packs=packs)
    prepared.write()
    return prepared.losses
