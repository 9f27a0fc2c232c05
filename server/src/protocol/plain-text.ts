/** Text for labels and notifications, where `$(name)` would become an icon and `[text](command:…)` a link. */
export function plain(text: string): string {
  return text.replace(/[$\]](?=\()/g, '$&\u200b');
}
