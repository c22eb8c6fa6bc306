module.exports = {
  title: 'Site',
  url: 'https://site.example',
  baseUrl: '/',
  onBrokenLinks: 'ignore',
  presets: [['classic', { blog: false }]],
};
