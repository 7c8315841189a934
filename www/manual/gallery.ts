// In the repository a gallery picture links to its folder. On the site it is the live example.

const GALLERY_LINK = /^\[.*\]\(\.\.\/www\/examples\/([\w-]+)\/\)$/gm;

export function withGalleryEmbeds(page: string): string {
  return page.replace(GALLERY_LINK, '<div><passlab-example example="$1" poster="../examples/$1/thumbnail.png"></passlab-example></div>');
}
